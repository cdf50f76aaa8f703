from .beyond.detectors.cells import CellOutlierFactor as CellOutlierFactor
from .beyond.detectors.joint import JointOutlierFactor as JointOutlierFactor
from .beyond.detectors.per_column import OutlierFactor as OutlierFactor
from .beyond.score.columns import read_table as read_table
from .dtization.scaler import DTization as DTization
from .errors import InputError as InputError
from .factor.explanation import Explanation as Explanation
from .factor.fast import outlier_factor as outlier_factor
from .factor.information_system import IRVIS as IRVIS
from .study.comparison.significance import FriedmanTest as FriedmanTest
from .study.datasets import Dataset as Dataset
from .study.datasets import load_dataset as load_dataset
from .study.outlier.experiment import compare as compare
from .study.outlier.results import DetectorComparison as DetectorComparison
from .study.paper_table import PaperTable as PaperTable
from .study.scaling.experiment import compare_scalers as compare_scalers
from .study.scaling.results import ScalerComparison as ScalerComparison
from .study.sweeps import load_runs as load_runs
from .study.sweeps import load_verdicts as load_verdicts

__version__: str
