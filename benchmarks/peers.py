"""The models that a data scientist would use instead of ours, each fitted to training rows."""

import warnings

import lightgbm
import numpy as np
import optuna
from sklearn.cross_decomposition import PLSRegression
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

TRIALS = 30
VALIDATION_SHARE = 15 / 85


def tuned_lightgbm(x, y, *, in_time_order, seed, threads):
    """Optuna's TPE with early stopping on a validation part, then a refit on all rows."""
    order = np.arange(len(y)) if in_time_order else np.random.default_rng(seed).permutation(len(y))
    fit, validation = np.split(order, [round(len(y) * (1 - VALIDATION_SHARE))])
    fixed = {"objective": "l2", "verbosity": -1, "num_threads": threads, "seed": seed, "bagging_freq": 1}
    binned = lightgbm.Dataset(x[fit], y[fit], params={"feature_pre_filter": False})  # once, for all trials
    held = binned.create_valid(x[validation], y[validation], params={"feature_pre_filter": False})

    def validation_error(trial):
        searched = {
            "learning_rate": trial.suggest_float("learning_rate", 0.01, 0.3, log=True),
            "num_leaves": trial.suggest_int("num_leaves", 4, 256, log=True),
            "min_data_in_leaf": trial.suggest_int("min_data_in_leaf", 2, 100, log=True),
            "feature_fraction": trial.suggest_float("feature_fraction", 0.5, 1),
            "bagging_fraction": trial.suggest_float("bagging_fraction", 0.5, 1),
            "lambda_l2": trial.suggest_float("lambda_l2", 1e-3, 30, log=True),
        }
        booster = lightgbm.train(
            fixed | searched,
            binned,
            num_boost_round=2000,
            valid_sets=[held],
            callbacks=[lightgbm.early_stopping(50, verbose=False)],
        )
        trial.set_user_attr("rounds", booster.best_iteration)
        return booster.best_score["valid_0"]["l2"]

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(validation_error, n_trials=TRIALS)
    rounds = study.best_trial.user_attrs["rounds"]
    return lightgbm.train(fixed | study.best_params, lightgbm.Dataset(x, y), num_boost_round=rounds)


def ridge(x, y):
    return make_pipeline(StandardScaler(), RidgeCV(np.logspace(-4, 4, 33))).fit(x, y)


def pls(x, y, *, in_time_order):
    folds = TimeSeriesSplit(5) if in_time_order else KFold(5, shuffle=True, random_state=0)
    grid = {"n_components": range(1, min(x.shape[1], 15) + 1)}
    with warnings.catch_warnings(action="ignore"):
        return GridSearchCV(PLSRegression(), grid, cv=folds, scoring="neg_mean_squared_error").fit(x, y)


def gaussian_process(x, y):
    """Matérn 5/2 with a length for each input, set by marginal likelihood."""
    kernel = ConstantKernel() * Matern(np.full(x.shape[1], 3.0), nu=2.5) + WhiteKernel(0.1)
    with warnings.catch_warnings(action="ignore"):
        return make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True)).fit(x, y)
