{{- $health := "{path: /health, port: 5000}" }}
{{- $database := include "bowlsight.databaseUrl" (list . "psycopg" "mlflow") }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "bowlsight.metadata" (list . "mlflow") | nindent 2 }}
spec:
  strategy: {type: Recreate}  # the new pod changes the schema
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "mlflow") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "bowlsight.selector" (list . "mlflow") | nindent 8 }}
    spec:
      {{- include "bowlsight.pod" (list . "mlflow" .Values.mlflow 1000) | nindent 6 }}
      initContainers:
        {{- include "bowlsight.createDatabase" (list . .Values.mlflow "mlflow") | nindent 8 }}
        - name: migrate
          {{- include "bowlsight.container" (list . "serving" .Values.mlflow) | nindent 10 }}
          command: [mlflow, db, upgrade, {{ $database | quote }}]
          env:
            {{- include "bowlsight.env.basics" . | nindent 12 }}
            {{- include "bowlsight.env.postgres" . | nindent 12 }}
      containers:
        - name: mlflow
          {{- include "bowlsight.container" (list . "serving" .Values.mlflow) | nindent 10 }}
            - {name: config, mountPath: /config}
          command:
            - mlflow
            - server
            - --app-name=basic-auth
            - --host=0.0.0.0
            - --workers=1
            - --backend-store-uri={{ $database }}
            - --artifacts-destination=s3://{{ .Values.storage.bucket }}/mlflow
            - --allowed-hosts={{ .Release.Name }}-mlflow:5000,localhost:*,127.0.0.1:*
          {{- include "bowlsight.probes" (list $health $health) | nindent 10 }}
          env:
            {{- include "bowlsight.env.basics" . | nindent 12 }}
            {{- include "bowlsight.env.postgres" . | nindent 12 }}
            {{- include "bowlsight.env.s3" . | nindent 12 }}
            {{- include "bowlsight.env.secret" (list . "MLFLOW_AUTH_ADMIN_PASSWORD" "mlflow-password") | nindent 12 }}
            {{- include "bowlsight.env.secret" (list . "MLFLOW_FLASK_SERVER_SECRET_KEY" "mlflow-session-key") | nindent 12 }}
            - {name: MLFLOW_AUTH_CONFIG_PATH, value: /config/mlflow-auth.ini}
            - {name: MLFLOW_SERVER_ENABLE_JOB_EXECUTION, value: "false"}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: config, configMap: {name: {{ .Release.Name }}-config}}
---
{{ include "bowlsight.service" (list . "mlflow" 5000) }}
