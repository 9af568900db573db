from pages.common.layout import start_page, tabbed
from pages.common.predict.model import model_in_use
from pages.common.predict.new_rows import new_rows
from pages.common.predict.what_if import what_if

workspace = start_page("Predict", "What does the model say about new rows, or about an operating point?")
model, learnt_from = model_in_use(workspace)
tabbed(
    {"New rows": lambda: new_rows(model, workspace, learnt_from), "What if": lambda: what_if(model)},
    "predict-tab",
)
