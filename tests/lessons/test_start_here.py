import numpy as np

WRONG = {
    "warm_up": {
        "both are 1": lambda truth, predicted: np.mean(truth & predicted),
        "count": lambda truth, predicted: np.sum(truth == predicted),
        "share that is wrong": lambda truth, predicted: np.mean(truth != predicted),
        "Take their mean": lambda truth, predicted: truth == predicted,
        "percentage": lambda truth, predicted: 100 * np.mean(truth == predicted),
    }
}
