"""Write the sample files: `python -m sample_data.simulate`. Every value is simulated, none measured."""

from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter
from scipy.signal import lfilter

from woakelm.arrays import Floats

SEED = 2016
TIME = "Timestamp"
SHUTDOWN = slice(930, 1026)  # sixteen hours
DEAD_TIMES = {"slurry": 1, "ph": 1, "density": 2, "air": 4}  # rows, to the outlet analyser


def wander(generator: np.random.Generator, rows: int, memory: float) -> Floats:
    """A smooth disturbance between -1 and 1 that forgets its past in about `memory` rows."""
    values = generator.normal(size=rows)
    for steps in (memory, 2):
        values = lfilter([1], [1, -np.exp(-1 / steps)], values)
    disturbance: Floats = np.tanh(0.7 * values / values.std())
    return disturbance


def with_noise(generator: np.random.Generator, values: Floats, noise: float, decimals: int) -> Floats:
    return np.round(values + generator.normal(0, noise, len(values)), decimals)


def delayed(values: Floats, rows: int) -> Floats:
    return np.pad(values, (rows, 0), mode="edge")[: len(values)]


def desulphurisation(rows: int = 2_500) -> pd.DataFrame:
    """A wet limestone scrubber behind a coal-fired unit, every ten minutes."""
    generator = np.random.default_rng([SEED, 1])
    times = pd.date_range("2025-03-03", periods=rows, freq="10min")
    hour = (times.hour + times.minute / 60).to_numpy()

    def tag(level: float, swing: float, memory: float) -> Floats:
        return level + swing * wander(generator, rows, memory)

    load = tag(470, 70, 14) + 70 * np.sin(2 * np.pi * (hour - 9) / 24)
    gas = 3.1 * load + tag(250, 60, 10)
    inlet = tag(2_400, 750, 14)
    temperature = 0.045 * load + tag(106, 7, 10)
    ph = tag(5.5, 0.55, 8)
    density = tag(1_125, 40, 11)
    slurry = 14 * load + tag(19_500, 3_000, 9)
    air = tag(9_000, 1_800, 8)

    # Outlet = inlet x exp(-transfer units). Alkalinity saturates with pH, solids have a best level,
    # and too little air for the sulphur load leaves sulphite that blinds the limestone.
    felt = {"slurry": slurry, "ph": ph, "density": density, "air": air}
    felt = {name: delayed(values, DEAD_TIMES[name]) for name, values in felt.items()}
    alkalinity = 1 - 0.2 * np.exp(-2.2 * (felt["ph"] - 5))
    solids = 1 - 0.13 * ((felt["density"] - 1_125) / 40) ** 2
    oxidation = 1 - 0.1 / (1 + np.exp(8 * (felt["air"] / (gas * inlet / 450) - 0.85)))
    contact = (felt["slurry"] / gas / 15) ** 0.45 * (1 - 0.002 * (temperature - 127))
    outlet = inlet * np.exp(-4.9 * contact * alkalinity * solids * oxidation)

    measured = partial(with_noise, generator)

    frame = pd.DataFrame(
        {
            TIME: times,
            "Unit load (MW)": measured(load, 1.5, 1),
            "Flue gas flow (kNm³/h)": measured(gas, 7, 0),
            "Inlet SO2 (mg/Nm³)": measured(inlet, 12, 0),
            "Inlet temperature (°C)": measured(temperature, 0.3, 1),
            "Slurry pH": measured(ph, 0.01, 2),
            "Slurry density (kg/m³)": measured(density, 0.7, 1),
            "Slurry flow (m³/h)": measured(slurry, 80, 0),
            "Oxidation air (Nm³/h)": measured(air, 45, 0),
            # The next two tags have no bearing on the outlet.
            "Cooling water (bar)": measured(tag(4.2, 0.3, 5), 0.02, 2),
            "Bearing vibration (mm/s)": measured(tag(2.4, 0.6, 4), 0.05, 2),
            "Outlet SO2 (mg/Nm³)": measured(outlet * generator.lognormal(0, 0.02, rows), 0.5, 1),
        }
    )
    return _with_faults(frame)


def _with_faults(frame: pd.DataFrame) -> pd.DataFrame:
    """A shutdown, in which flows stop and analysers hold their last value, and a few bad readings."""
    stopped = frame.index[SHUTDOWN]
    flows = [name for name in frame.columns if name.endswith(("(MW)", "/h)", "(mg/Nm³)"))]
    held = ["Slurry pH", "Slurry density (kg/m³)"]
    frame.loc[stopped, flows] = 0.0
    frame.loc[stopped, held] = frame.loc[stopped[0], held].to_numpy(dtype=float)
    frame.loc[stopped, "Inlet temperature (°C)"] = np.round(
        45 + 80 * np.exp(-np.arange(len(stopped)) / 20), 1
    )
    frame.loc[[212, 213, 214, 1480, 1481, 2310], "Inlet SO2 (mg/Nm³)"] = -9999
    frame.loc[[655, 656, 657, 658, 1902], "Slurry pH"] = np.nan
    frame.loc[[400, 401, 1264, 1265], "Outlet SO2 (mg/Nm³)"] = np.nan
    return frame


def gypsum_lab(scrubber: pd.DataFrame) -> pd.DataFrame:
    """The purity of the gypsum, sampled about every two hours while the unit runs.

    Limestone that a high pH leaves undissolved reaches the belt 90 minutes later, and sulphite from too
    little air after two hours.
    """
    generator, rows = np.random.default_rng([SEED, 3]), len(scrubber)
    ph, air = (scrubber[name].ffill().to_numpy() for name in ("Slurry pH", "Oxidation air (Nm³/h)"))
    limestone = 2.2 * np.exp(1.6 * (delayed(ph, 9) - 5.5))
    sulphite = 3 / (1 + np.exp((delayed(air, 12) - 8_600) / 450))
    purity = 97 - limestone - sulphite + 0.3 * wander(generator, rows, 400) + generator.normal(0, 0.15, rows)
    taken = np.arange(18, rows - 3, 12)
    taken += generator.integers(-2, 3, len(taken))
    taken = taken[(taken < SHUTDOWN.start) | (taken >= SHUTDOWN.stop + 12)]
    minutes = pd.to_timedelta(generator.integers(0, 10, len(taken)), unit="min")
    return pd.DataFrame(
        {
            "Sampled at": scrubber[TIME].to_numpy()[taken] + minutes,
            "Gypsum purity (%)": purity[taken].round(2),
        }
    )


def electrical_load(days: int = 140) -> pd.DataFrame:
    """A town's demand, every hour: a daily shape, quieter weekends, heating and cooling."""
    generator = np.random.default_rng([SEED, 2])
    times = pd.date_range("2025-03-03", periods=24 * days, freq="h")
    rows, hour = len(times), times.hour.to_numpy()
    working = times.day_of_week.to_numpy() < 5
    temperature = 16 + 11 * wander(generator, rows, 60) + 4.5 * np.sin(2 * np.pi * (hour - 9) / 24)
    humidity = 62 - 1.1 * (temperature - 16) + 18 * wander(generator, rows, 20)

    def peak(at: float, width: float) -> Floats:
        bump: Floats = np.exp(-(((hour - at) / width) ** 2))
        return bump

    activity = np.where(working, 95 * peak(9, 2.6) + 80 * peak(14, 3.5), 60 * peak(12, 4)) + 105 * peak(
        19, 2.4
    )
    heating = 7 * np.logaddexp(0, 14 - temperature)
    cooling = (6 + 0.08 * humidity) * np.logaddexp(0, temperature - 21)
    load = 310 + activity + heating + cooling + 7 * wander(generator, rows, 6) + generator.normal(0, 3, rows)
    return pd.DataFrame(
        {
            TIME: times,
            "Temperature (°C)": temperature.round(1),
            "Humidity (%)": humidity.round(0),
            "Hour of day": hour,
            "Day type": np.where(working, "Working day", "Weekend"),
            "Load (MW)": load.round(1),
        }
    )


def pump_faults(rows: int = 900) -> pd.DataFrame:
    """Inspections of centrifugal pumps, with the fault that was found. A mild one looks much like none."""
    generator = np.random.default_rng([SEED, 4])
    faults = ["Healthy", "Cavitation", "Worn bearing", "Misalignment"]
    fault = generator.choice(faults, rows, p=[0.46, 0.18, 0.2, 0.16])
    cavitation, wear, misalignment = (
        (fault == name) * generator.uniform(0.25, 1, rows) for name in faults[1:]
    )
    speed = generator.uniform(0.7, 1, rows)  # as shares of the rated values
    flow = speed * generator.uniform(0.65, 1.15, rows)
    ambient = generator.uniform(8, 34, rows)

    measured = partial(with_noise, generator)

    # Head and power follow the affinity laws, so a fault shows only beside the speed and the flow.
    suction = generator.uniform(1.3, 2, rows) - 0.4 * flow**2 - 0.5 * cavitation
    head = (7.5 * speed**2 - 1.8 * flow**2) * (1 - 0.16 * cavitation)
    current = 12 + 46 * speed**2 * (0.4 * speed + 0.6 * flow) * (1 + 0.07 * misalignment)
    radial = speed**2 * (2.2 + 1.1 * cavitation + 1.9 * wear + misalignment)
    bearing = ambient + speed * (32 + 17 * wear + 6 * misalignment)
    return pd.DataFrame(
        {
            "Speed (rpm)": measured(2_950 * speed, 4, 0),
            "Flow (m³/h)": measured(160 * flow, 1.5, 1),
            "Suction pressure (bar)": measured(suction, 0.03, 2),
            "Discharge pressure (bar)": measured(suction + head, 0.09, 2),
            "Motor current (A)": measured(current, 0.7, 1),
            "Radial vibration (mm/s)": measured(radial, 0.22, 2),
            "Axial vibration (mm/s)": measured(speed**2 * (1.2 + 0.4 * wear + 1.8 * misalignment), 0.17, 2),
            "Bearing temperature (°C)": measured(bearing, 2, 1),
            "Ambient temperature (°C)": measured(ambient, 0.3, 1),
            "Fault": fault,
        }
    )


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    # Excel needs the byte-order mark to show ° and ³.
    frame.to_csv(
        path,
        index=False,
        encoding="utf-8-sig",
        lineterminator="\n",
        float_format="%.10g",
        date_format="%Y-%m-%d %H:%M",
    )


def write_workbook(frame: pd.DataFrame, path: Path, title: str) -> None:
    """As a historian's add-in would: a title above the table, and a status word where a reading failed."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        book.set_properties({"title": title, "created": datetime(2025, 1, 1)})
        sheet, bold = book.add_worksheet("Simulated data"), book.add_format({"bold": True})
        sheet.write(0, 0, title, bold)
        sheet.write_row(2, 0, frame.columns, bold)
        for row, cells in enumerate(frame.astype(object).fillna("Bad").itertuples(index=False), start=3):
            sheet.write_row(row, 0, cells)
        sheet.set_column(0, len(frame.columns) - 1, 23)
        sheet.freeze_panes(3, 1)


def write_samples(folder: Path) -> None:
    scrubber = desulphurisation()
    write_csv(scrubber, folder / "simulated_desulphurisation.csv")
    write_workbook(
        scrubber, folder / "simulated_desulphurisation.xlsx", "Flue-gas desulphurisation unit (simulated)"
    )
    write_csv(gypsum_lab(scrubber), folder / "simulated_desulphurisation_lab.csv")
    write_csv(electrical_load(), folder / "simulated_electrical_load.csv")
    write_csv(pump_faults(), folder / "simulated_pump_faults.csv")


if __name__ == "__main__":
    write_samples(Path(__file__).parent)
