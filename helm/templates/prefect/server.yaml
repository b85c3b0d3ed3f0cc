{{- $health := "{path: /api/health, port: 4200}" }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "bowlsight.metadata" (list . "prefect") | nindent 2 }}
spec:
  serviceName: {{ .Release.Name }}-prefect
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "prefect") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "bowlsight.selector" (list . "prefect") | nindent 8 }}
    spec:
      {{- include "bowlsight.pod" (list . "plain" .Values.prefect 1000) | nindent 6 }}
      initContainers: {{- include "bowlsight.createDatabase" (list . .Values.prefect "prefect") | nindent 8 }}
      containers:
        - name: prefect
          {{- include "bowlsight.container" (list . "serving" .Values.prefect) | nindent 10 }}
            - {name: data, mountPath: /data}
          command: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
          {{- include "bowlsight.probes" (list $health $health) | nindent 10 }}
          env:
            {{- include "bowlsight.env.basics" . | nindent 12 }}
            {{- include "bowlsight.env.postgres" . | nindent 12 }}
            {{- include "bowlsight.env.secret" (list . "PASSWORD" "prefect-password") | nindent 12 }}
            - {name: PREFECT_SERVER_API_AUTH_STRING, value: "admin:$(PASSWORD)"}
            - {name: PREFECT_API_AUTH_STRING, value: "admin:$(PASSWORD)"}
            - {name: PREFECT_SERVER_DATABASE_CONNECTION_URL, value: {{ include "bowlsight.databaseUrl" (list . "asyncpg" "prefect") | quote }}}
            - {name: PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS, value: "http://localhost:4200"}
            - {name: PREFECT_SERVER_UI_API_URL, value: /api}
            - {name: PREFECT_SERVER_UI_STATIC_DIRECTORY, value: /tmp/ui}
            # A lease that a restart forgot would hold its flow's only slot.
            - {name: PREFECT_HOME, value: /data}
            - {name: PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE, value: prefect.server.concurrency.lease_storage.filesystem}
      volumes: [{name: tmp, emptyDir: {}}]
  {{- include "bowlsight.claim" (list . "1Gi") | nindent 2 }}
---
{{ include "bowlsight.service" (list . "prefect" 4200) }}
