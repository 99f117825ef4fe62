# Times one rpart fit for peers.py, and prints its seconds and leaves.
library(rpart)
args <- commandArgs(TRUE)
n <- as.integer(args[2])
criterion <- args[3]
folds <- as.integer(args[5])
cells <- matrix(readBin(args[1], "double", file.size(args[1]) / 8), n)
d <- as.data.frame(cells[, seq_len(ncol(cells) - 2)])
for (j in setdiff(as.integer(strsplit(args[7], ",")[[1]]), 0)) d[[j]] <- factor(d[[j]])
y <- cells[, ncol(cells) - 1]
w <- cells[, ncol(cells)]
method <- switch(criterion, poisson = "poisson", squared_error = "anova", "class")
d$y <- switch(method, poisson = cbind(w, y), anova = y, factor(y))
# A negative cp keeps every split, as the other libraries do.
control <- rpart.control(
  minsplit = 2, minbucket = 1, cp = if (folds) 0 else -1, xval = folds,
  maxdepth = as.integer(args[4]), maxcompete = 0, maxsurrogate = 0
)
call <- list(y ~ ., quote(d), method = method, control = control)
if (criterion == "entropy") call$parms <- list(split = "information")
if (args[6] == "True" && method != "poisson") call$weights <- quote(w)
times <- c()
while (sum(times) < 1) {
  start <- Sys.time()
  fit <- do.call("rpart", call)
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(min(times), sum(fit$frame$var == "<leaf>"))
