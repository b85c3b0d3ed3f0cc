# Counted from below: Kubernetes cannot tell how many pods KubeRay means to have.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "bowlsight.metadata" (list . "api") | nindent 2 }}
spec:
  minAvailable: {{ sub .Values.api.minReplicas 1 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "api") | nindent 6 }}
{{- if not .Values.api.faultTolerance }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "bowlsight.metadata" (list . "api-head") | nindent 2 }}
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "api-head") | nindent 6 }}
{{- end }}
