image: sandbox.invalid/busybox:1
message: hello
replicas: 1
# Only copied to the ConfigMap.
extra: ''
# If set, the chart fails with an error that quotes it.
poison: ''
