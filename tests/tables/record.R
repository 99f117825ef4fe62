# Saves the files that test_r_files.py reads. From this folder: Rscript record.R
policies <- data.frame(
  amount = c(1.234, 1e6, NA, 1 / 3),
  zone = factor(c("01", "2", "2", "10")),
  cover = factor(c("full", "None", "part", "full"), c("None", "part", "full"), ordered = TRUE),
  town = c("Z\u00fcrich", "a, b", "NA", NA),
  start = as.Date("2024-02-29") + 0:3
)
zones <- data.frame(zone = c("a", "b"), load = 1:2)
seed <- 1
save(policies, zones, seed, file = "policies.rda")
saveRDS(policies, "policies.rds")
