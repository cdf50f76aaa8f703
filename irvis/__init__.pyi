from .beyond.detectors.cells import CellOutlierFactor as CellOutlierFactor
from .beyond.detectors.joint import JointOutlierFactor as JointOutlierFactor
from .beyond.detectors.per_column import OutlierFactor as OutlierFactor
from .beyond.score.columns import read_table as read_table
from .dtization.scaler import DTization as DTization
from .factor.fast import outlier_factor as outlier_factor
from .study.outlier.experiment import compare as compare
from .study.scaling.experiment import compare_scalers as compare_scalers
