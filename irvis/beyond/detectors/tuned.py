"""Every constant that shapes a score of JointOutlierFactor or OutlierFactor, or its threshold.

They were chosen on the tables of docs/detectors.md, and are the same for every table.
"""

# Standard units (scales.py)
REACH = 8  # a value further than this many steps from the median is wild
BEND = 20  # units run evenly to about here, and logarithmically beyond

# Joint granules (joint.py, neighbours.py)
DRAW_IN = 2  # the bend within a distance: far numbers are left to the surprise
FEWEST = 5  # rows in the smallest granule
WIDE, NARROW = 0.1, 0.015  # shares of the rows in a granule: to find the core, and otherwise
CORE = 0.5  # the share of the rows that is the core
LEAD = 1.5  # in spreads: where the distance among all rows takes over from that among the core
FAINT = 0.05  # the weight of a number's distance from its median, so remoter clumps rank higher

# Surprise (surprise.py)
WEIGHT = 6.0  # of a surprise, in spreads of the score
FENCE, LEAST_FENCE = 3.4, 3.0  # in standard deviations of a normal column, and in standard units
STRIDE, HARDLY = 1.75, 0.001  # a tail ends where hardly this share lies within this factor beyond
COMMON = 0.1  # more than this share of a column, however far out, is no mistake
FEW = 6  # with so few values, the fences stand twice as far out
RARE = 20  # how many times rarer than the commonest a lone level must be to surprise

# The automatic threshold in spreads, and the least spread, for tables whose rows are much alike
JOINT_SPREADS, COLUMN_SPREADS = 5.0, 4.0
JOINT_LEAST_SPREAD, COLUMN_LEAST_SPREAD = 0.25, 0.15
