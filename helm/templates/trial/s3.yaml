{{- if .Values.trial.enabled }}
{{- $values := .Values.trial.s3 }}
{{- $health := "{path: /healthz, port: 8333}" }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "bowlsight.metadata" (list . "s3") | nindent 2 }}
spec:
  serviceName: {{ .Release.Name }}-s3
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "s3") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "bowlsight.selector" (list . "s3") | nindent 8 }}
    spec:
      {{- include "bowlsight.pod" (list . "plain" $values 1000) | nindent 6 }}
      containers:
        - name: s3
          {{- include "bowlsight.container" (list . $values.image $values) | nindent 10 }}
            - {name: data, mountPath: /data}
          # Only the S3 port asks for a key, so the others stay on loopback.
          command:
            - weed
            - server
            - -dir=/data
            - -ip=127.0.0.1
            - -master.telemetry=false
            - -master.volumeSizeLimitMB=1024
            - -volume.max=64
            - -s3
            - -s3.ip.bind=0.0.0.0
            - -s3.port.iceberg=0
          {{- include "bowlsight.probes" (list $health $health) | nindent 10 }}
          env: {{- include "bowlsight.env.s3" . | nindent 12 }}
      volumes: [{name: tmp, emptyDir: {}}]
  {{- include "bowlsight.claim" (list . $values.disk) | nindent 2 }}
---
{{ include "bowlsight.service" (list . "s3" 8333) }}
{{- end }}
