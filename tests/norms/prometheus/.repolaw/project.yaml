# The norms of prometheus/prometheus and prometheus/governance. A rule about a file that is not there is silent.
version: 1
groups:
  go_code: ["*.go", "!*_test.go", "!*.pb.go", "!*.{y,l}.go", "!**/testdata/**"]
  go_test: ["*_test.go"]
