# Makes policies.csv, a synthetic table, and records what rpart prints for fits to it.
# Run from this folder: Rscript record.R. The tests read the results and need no R.
library(rpart)
set.seed(1)
n <- 600
d <- data.frame(
  age = round(runif(n, 18, 80), 1),
  value = round(rlnorm(n, 9.5, 0.5), 2),
  region = sample(c("city", "coast", "hills", "plain", "town"), n, TRUE),
  cover = sample(c("low", "mid", "top"), n, TRUE),
  years = round(runif(n, 0.1, 1), 2),
  weight = round(runif(n, 0.5, 2), 3)
)
score <- 1.5 * (d$age < 30) + (d$value > 18000) + (d$region %in% c("city", "hills")) + (d$cover == "top")
d$fraud <- ifelse(runif(n) < plogis(1.3 * score - 3.7), "yes", "no")
d$triage <- c("a_pay", "b_check", "c_refer")[findInterval(score + rnorm(n, 0, 0.7), c(1.5, 2.6)) + 1]
d$amount <- round(exp(7 + score / 3 + rnorm(n, 0, 0.3)), 2)
d$claims <- rpois(n, d$years * exp(0.8 * score - 1.5))
write.csv(d, "policies.csv", row.names = FALSE, quote = FALSE)

d <- read.csv("policies.csv", stringsAsFactors = TRUE)
d$cover <- as.ordered(d$cover)
record <- function(name, target, ...) {
  formula <- as.formula(paste(target, "~ age + value + region + cover"))
  fit <- do.call(rpart, list(formula, d, ..., cp = 0.02, xval = 0))
  fit$call <- NULL
  writeLines(capture.output(print(fit), printcp(fit)), paste0(name, ".txt"))
}
record("default", "fraud")
record("information_prior", "fraud", parms = list(split = "information", prior = c(0.55, 0.45)))
record("loss_weights", "fraud", weights = d$weight, parms = list(loss = rbind(c(0, 1), c(4, 0))))
record("three_classes", "triage")
record("anova", "amount")
record("poisson", "cbind(years, claims)", method = "poisson")
