# The norms of thanos-io/thanos.
version: 1
groups:
  go_code: ["*.go", "!*_test.go", "!*.{pb,capnp}.go", "!**/testdata/**"]
  go_test: ["*_test.go"]
