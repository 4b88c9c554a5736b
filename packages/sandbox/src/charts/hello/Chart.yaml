apiVersion: v2
name: hello
description: Serves one message over HTTP
# Packaging sets each published version.
version: 0.0.0
