"""Everything that decides a vote, apart from the data."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from woakelm.data.cleaning import CleaningSettings
from woakelm.data.splits import MOST_HELD_OUT, SplitSettings
from woakelm.data.table import ReadOptions
from woakelm.voting.settings import VotingSettings
from woakelm.workflows.settings import TuneSettings


@dataclass(frozen=True)
class VoteSettings:
    target: str = ""
    features: tuple[str, ...] | None = None  # None: every column that is fit to be an input
    reading: ReadOptions = field(default_factory=ReadOptions)
    cleaning: CleaningSettings = field(default_factory=CleaningSettings)
    split: SplitSettings = field(default_factory=lambda: SplitSettings(validation_size=0.0))
    voting: VotingSettings = field(default_factory=VotingSettings)

    @classmethod
    def on_rows_of(cls, settings: TuneSettings, voting: VotingSettings) -> VoteSettings:
        """With the choices of the Data page, or of a settings file."""
        split = replace(settings.split, validation_size=0.0)
        return cls(settings.target, settings.features, settings.reading, settings.cleaning, split, voting)

    def carried_into(self, settings: TuneSettings) -> TuneSettings:
        """The reverse of `on_rows_of`."""
        room = max(0.0, MOST_HELD_OUT - self.split.test_size)
        split = replace(self.split, validation_size=min(settings.split.validation_size, room))
        search = replace(settings.search, seed=self.voting.seed)
        return replace(
            settings,
            target=self.target,
            features=self.features,
            cleaning=self.cleaning,
            split=split,
            search=search,
        )
