"""The works that the methods paragraphs cite."""

OCCAM_FACTOR = (
    "Wang, T., Pisano, Z. M. and Priebe, C. E. (2023). Occam factor for random graphs: "
    "Erdős–Rényi, independent edge, and rank-1 stochastic blockmodel. arXiv:2305.06465."
)
BAYES_FACTORS = (
    "Kass, R. E. and Raftery, A. E. (1995). Bayes factors. Journal of the American Statistical "
    "Association, 90(430), 773–795."
)
CHIB = (
    "Chib, S. (1995). Marginal likelihood from the Gibbs output. Journal of the American "
    "Statistical Association, 90(432), 1313–1321."
)
POSTERIOR_PREDICTIVE = (
    "Gelman, A., Meng, X.-L. and Stern, H. (1996). Posterior predictive assessment of model "
    "fitness via realized discrepancies. Statistica Sinica, 6(4), 733–760."
)
CLOPPER_PEARSON = (
    "Clopper, C. J. and Pearson, E. S. (1934). The use of confidence or fiducial limits "
    "illustrated in the case of the binomial. Biometrika 26, 404–413."
)
EVOLUTION = (
    "Storn, R. and Price, K. (1997). Differential evolution: a simple and efficient heuristic for "
    "global optimization over continuous spaces. Journal of Global Optimization 11, 341–359."
)
SUMMARY_BAYES_FACTORS = (
    "Robert, C. P., Cornuet, J.-M., Marin, J.-M. and Pillai, N. S. (2011). Lack of confidence in "
    "approximate Bayesian computation model choice. Proceedings of the National Academy of "
    "Sciences, 108(37), 15112–15117."
)
