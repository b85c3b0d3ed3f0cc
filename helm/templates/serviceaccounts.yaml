{{- /* `plain` has no cloud role. KubeRay lets each Ray head's account scale its own cluster, and nothing else has a Role. */}}
{{- $accounts := merge (dict "api-head" dict "plain" dict "batch-head" .Values.serviceAccounts.batch) .Values.serviceAccounts }}
{{- range $name, $annotations := $accounts }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "bowlsight.metadata" (list $ $name) | nindent 2 }}
  annotations: {{ toJson $annotations }}
automountServiceAccountToken: false
{{- end }}
