apiVersion: v2
name: bowlsight
description: Which dog made each visit to a smart bowl. Needs the KubeRay operator, 1.7 or later.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
annotations:
  ray-version: 2.61.0
