{{- if .Values.trial.enabled }}
{{- $values := .Values.trial.postgres }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "bowlsight.metadata" (list . "postgres") | nindent 2 }}
spec:
  serviceName: {{ .Release.Name }}-postgres
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "postgres") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "bowlsight.selector" (list . "postgres") | nindent 8 }}
    spec:
      {{- include "bowlsight.pod" (list . "plain" $values 999) | nindent 6 }}
      containers:
        - name: postgres
          {{- include "bowlsight.container" (list . $values.image $values) | nindent 10 }}
            - {name: data, mountPath: /data}
          command:
            - bash
            - -ec
            - |
              if [ ! -e "$PGDATA/PG_VERSION" ]; then
                initdb --username {{ .Values.postgres.user }} --pwfile <(echo "$PGPASSWORD") --auth scram-sha-256 --encoding UTF8 --no-locale
                echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf"
              fi
              chmod 700 "$PGDATA"
              exec postgres -h '*' -p {{ .Values.postgres.port }} -k /tmp
          readinessProbe: {tcpSocket: {port: {{ .Values.postgres.port }}}}
          env:
            {{- include "bowlsight.env.postgres" . | nindent 12 }}
            - {name: PGDATA, value: /data/postgres}
      volumes: [{name: tmp, emptyDir: {}}]
  {{- include "bowlsight.claim" (list . $values.disk) | nindent 2 }}
---
{{ include "bowlsight.service" (list . "postgres" .Values.postgres.port) }}
{{- end }}
