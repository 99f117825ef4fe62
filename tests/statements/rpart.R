# Prints, for each statement about rpart, whether R bears it out.
library(rpart)
say <- function(id, holds) cat(id, isTRUE(holds), "\n")
near <- function(a, b) isTRUE(all.equal(as.numeric(a), as.numeric(b)))
grow <- function(seed = 1, ...) {
  set.seed(seed)
  rpart(Kyphosis ~ ., kyphosis, ...)
}
fit <- grow()
frame <- fit$frame
table <- fit$cptable
last <- nrow(table)
leaf <- frame$var == "<leaf>"
errors <- sum(predict(fit, type = "class") != kyphosis$Kyphosis)

say("root-rel-error", table[1, "rel error"] == 1)
say("nsplit", table[last, "nsplit"] == sum(leaf))
say("rel-error-held-out", !near(table[last, "rel error"], errors / 17))
say("absolute-error", near(table[last, "rel error"] * 17 / 81, errors / 81))
noise <- rpart(y ~ x, data.frame(x = runif(100), y = rnorm(100)))
say("xerror-above-one", any(noise$cptable[-1, "xerror"] > 1))
again <- lapply(2:6, function(seed) grow(seed)$cptable)
same <- function(column) all(sapply(again, function(t) near(t[, column], table[, column])))
say("xerror-random", same("rel error") && !same("xerror"))
say("cp-is-alpha", near(table[1, "CP"], 17 * (1 - table[2, "rel error"])))
say("larger-cp", nrow(grow(cp = 0.1)$frame) > nrow(frame))
say("node-numbers", all(c("10", "11") %in% rownames(frame)) && frame["5", "n"] == sum(frame[c("10", "11"), "n"]))
say("star", sum(grepl("\\*$", tail(capture.output(fit), nrow(frame)))) != sum(leaf))
say("loss-column", near(frame$dev, pmin(frame$yval2[, 2], frame$yval2[, 3])))
say("minbucket", min(grow(minbucket = 15, minsplit = 2, cp = -1)$frame$n) < 15)
costly <- grow(parms = list(loss = matrix(c(0, 5, 1, 0), 2)))
say("loss-and-yprob", !near(costly$frame$yval2[1, 4:5], frame$yval2[1, 4:5]))
say("importance-surrogates", length(setdiff(names(fit$variable.importance), frame$var)) > 0)
say("default-criterion", identical(fit$splits, grow(parms = list(split = "gini"))$splits))
regions <- data.frame(x = factor(rep(1:4, 10)), y = rep(c(0, 1), 20))
say("dummy-variables", nrow(rpart(y ~ x, regions)$frame) > 3) # dummies would need two splits
