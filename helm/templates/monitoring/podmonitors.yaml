{{- if .Values.monitoring.enabled }}
{{- $key := dict "name" (include "bowlsight.secretName" .) "key" "metrics-key" }}
{{- $endpoints := dict
  "api" (dict "port" "serve" "authorization" (dict "credentials" $key))
  "flows" (dict "port" "metrics") }}
{{- range $component, $endpoint := $endpoints }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "bowlsight.metadata" (list $ $component) | nindent 2 }}
    {{- with $.Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "bowlsight.selector" (list $ $component) | nindent 6 }}
  podMetricsEndpoints: [{{ merge $endpoint (dict "interval" "60s" "scrapeTimeout" "30s") | toJson }}]
{{- end }}
{{- end }}
