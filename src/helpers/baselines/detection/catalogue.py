"""The detection methods by name. A new one is a file and a line here, or just a `Method` in a notebook."""

from helpers.baselines.detection.cscb import CSCB
from helpers.baselines.detection.cstp import CSTP
from helpers.baselines.detection.etrack import ETRACK
from helpers.baselines.detection.hpa import HPA
from helpers.baselines.detection.iic import IIC
from helpers.baselines.detection.sbas import SBAS
from helpers.baselines.detection.sidf import SIDF
from helpers.baselines.detection.skcg import SKCG
from helpers.baselines.detection.wlsh import WLSH

BASELINES = {method.name: method for method in (HPA, CSCB, SBAS, IIC, SIDF, ETRACK, SKCG, CSTP, WLSH)}  # of Table VI
