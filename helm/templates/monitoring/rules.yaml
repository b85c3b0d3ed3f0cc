{{- if .Values.monitoring.enabled }}
{{- $here := printf "{namespace=%q}" .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "bowlsight.metadata" (list . "alerts") | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: bowlsight
      rules:
        # A scrape of any pod may reach any replica, so each one's counters are first gathered into one series.
        {{- range list "live_frames_total" "step_seconds_bucket" }}
        - record: replica:bowlsight_{{ . }}:max
          expr: max without (pod, instance) (max_over_time(bowlsight_{{ . }}{{ $here }}[5m]))
        {{- end }}
        {{- with .Values.monitoring.alerts }}
        - alert: BowlsightDown
          expr: absent(bowlsight_live_release{{ $here }})
          for: 5m
          labels: {severity: critical}
          annotations: {summary: "No replica of the API can read the catalog and the object store."}
        - alert: BowlsightBacklog
          expr: max(bowlsight_inbox_oldest_seconds{{ $here }}) > {{ mul .backlogMinutes 60 }}
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "Uploads have waited over {{ .backlogMinutes }} minutes for ingestion."}
        - alert: BowlsightStaleGalleries
          expr: >-
            max(bowlsight_stale_galleries{{ $here }}) > 0
            and time() - max(bowlsight_flow_last_success_seconds{namespace="{{ $.Release.Namespace }}",flow="galleries"})
            > {{ mul .staleGalleryHours 3600 }}
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "Households have changed, and the nightly rebuild has not finished for {{ .staleGalleryHours }} hours."}
        - alert: BowlsightUnknownRate
          expr: >-
            max by (release) (bowlsight_unknown_ratio{{ $here }}) > {{ .unknownRatio }}
            and max by (release) (bowlsight_visits{{ $here }}) >= 100
          for: 1h
          labels: {severity: warning}
          annotations: {summary: "Release {{`{{ $labels.release }}`}} gives no name to too many visits."}
        - alert: BowlsightFlowFailed
          expr: max by (flow) (bowlsight_flow_failing{{ $here }}) > 0
          for: 20m
          labels: {severity: warning}
          annotations: {summary: "The last run of {{`{{ $labels.flow }}`}} failed or crashed."}
        {{- end }}
{{- end }}
