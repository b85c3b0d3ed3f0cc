{{- if .Values.monitoring.enabled }}
{{- $panels := list }}
{{- range $place, $panel := .Files.Get "files/panels.yaml" | fromYamlArray }}
{{- $panels = append $panels (dict
  "id" (add1 $place) "type" "timeseries" "title" .title
  "datasource" (dict "type" "prometheus" "uid" "${source}")
  "gridPos" (dict "w" 12 "h" 8 "x" (mod $place 2 | mul 12) "y" (div $place 2 | mul 8))
  "fieldConfig" (dict "defaults" (dict "unit" .unit "min" 0))
  "targets" (list (dict "refId" "A" "expr" (replace "HERE" (printf "namespace=%q" $.Release.Namespace) .query)))) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "bowlsight.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  bowlsight.json: {{ dict
    "title" (printf "Bowlsight in %s" .Release.Namespace) "schemaVersion" 39 "panels" $panels
    "time" (dict "from" "now-24h" "to" "now")
    "templating" (dict "list" (list (dict "name" "source" "type" "datasource" "query" "prometheus"))) | toJson | quote }}
{{- end }}
