{{/* Groups of environment variables. A pod gets only the credentials that it uses. */}}

{{- define "bowlsight.secretName" -}}
{{ .Values.secrets.existing | default (printf "%s-keys" .Release.Name) }}
{{- end }}

{{/* The root context, the variable and the Secret's key. */}}
{{- define "bowlsight.env.secret" -}}
- name: {{ index . 1 }}
  valueFrom: {secretKeyRef: {name: {{ include "bowlsight.secretName" (first .) | quote }}, key: {{ last . }}}}
{{- end }}

{{/* The root context, and a group in files/environment.yaml. */}}
{{- define "bowlsight.env.group" -}}
{{- range $name, $value := get ((first .).Files.Get "files/environment.yaml" | fromYaml) (last .) }}
- {name: {{ $name }}, value: {{ $value | quote }}}
{{- end }}
{{- end }}

{{- define "bowlsight.env.basics" -}}
- {name: HOME, value: /tmp}
- {name: PYTHONUNBUFFERED, value: "1"}
{{- include "bowlsight.env.group" (list . "noCallsOut") }}
{{- end }}

{{- define "bowlsight.env.serve" -}}
{{- include "bowlsight.env.group" (list . "fastServing") | trim }}
{{- end }}

{{/* The root context, the driver, and a key in postgres.databases. The password goes in PGPASSWORD, and so in no URL. */}}
{{- define "bowlsight.databaseUrl" -}}
{{- $ := first . }}
{{- $host := ternary (printf "%s-postgres" $.Release.Name) $.Values.postgres.host $.Values.trial.enabled }}
{{- with $.Values.postgres }}{{ $host = printf "%s@%s:%v" .user $host .port }}{{ end -}}
postgresql+{{ index . 1 }}://{{ $host }}/{{ get $.Values.postgres.databases (last .) }}
{{- end }}

{{- define "bowlsight.env.postgres" -}}
{{- if .Values.trial.enabled -}}
{{ include "bowlsight.env.secret" (list . "PGPASSWORD" "postgres-password") }}
{{- else -}}
- {name: PGSSLMODE, value: {{ .Values.postgres.sslMode }}}
- name: PGPASSWORD
  valueFrom: {secretKeyRef: {{ toJson .Values.postgres.passwordSecret }}}
{{- end }}
{{- end }}

{{/* The root context, and a key in postgres.databases. */}}
{{- define "bowlsight.env.database" -}}
{{ include "bowlsight.env.postgres" (first .) }}
- {name: BOWLSIGHT_DATABASE_URL, value: {{ include "bowlsight.databaseUrl" (list (first .) "psycopg" (last .)) | quote }}}
{{- end }}

{{- define "bowlsight.env.s3" -}}
- {name: AWS_DEFAULT_REGION, value: {{ .Values.storage.region | quote }}}
{{- if .Values.trial.enabled }}
- {name: AWS_ENDPOINT_URL, value: "http://{{ .Release.Name }}-s3:8333"}
- {name: AWS_ACCESS_KEY_ID, value: bowlsight}
{{ include "bowlsight.env.secret" (list . "AWS_SECRET_ACCESS_KEY" "s3-password") }}
{{- else }}
{{- with .Values.storage.endpoint }}
- {name: AWS_ENDPOINT_URL, value: {{ . | quote }}}
{{- end }}
{{- with $secret := .Values.storage.credentialsSecret }}
{{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
- name: {{ . }}
  valueFrom: {secretKeyRef: {name: {{ $secret | quote }}, key: {{ . }}}}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "bowlsight.env.settings" -}}
{{ include "bowlsight.env.basics" . }}
{{- with .Values.batch }}
- {name: BOWLSIGHT_BATCH_CPUS, value: {{ .jobCpus | int | quote }}}
- {name: BOWLSIGHT_BATCH_GPUS, value: {{ .gpuWorkers.max | int | quote }}}
- {name: BOWLSIGHT_NODE_CPUS, value: {{ min .cpuWorkers.cpu (ternary .gpuWorkers .cpuWorkers (gt (int .gpuWorkers.max) 0)).cpu | quote }}}
{{- end }}
{{- range $name, $value := .Values.settings }}
- {name: BOWLSIGHT_{{ $name }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}}
{{- end }}
{{- end }}

{{/* The settings, the catalog and the object store. */}}
{{- define "bowlsight.env.fleet" -}}
{{ include "bowlsight.env.settings" . }}
{{ include "bowlsight.env.database" (list . "catalog") }}
{{ include "bowlsight.env.s3" . }}
- {name: BOWLSIGHT_STORAGE, value: "s3://{{ .Values.storage.bucket }}"}
{{- end }}

{{- define "bowlsight.env.mlflow" -}}
- {name: BOWLSIGHT_MLFLOW_URL, value: "http://{{ .Release.Name }}-mlflow:5000"}
- {name: MLFLOW_TRACKING_USERNAME, value: admin}
{{ include "bowlsight.env.secret" (list . "MLFLOW_TRACKING_PASSWORD" "mlflow-password") }}
{{- end }}

{{- define "bowlsight.env.prefect" -}}
- {name: BOWLSIGHT_PREFECT_URL, value: "http://{{ .Release.Name }}-prefect:4200"}
{{ include "bowlsight.env.secret" (list . "BOWLSIGHT_PREFECT_PASSWORD" "prefect-password") }}
- {name: PREFECT_API_URL, value: "$(BOWLSIGHT_PREFECT_URL)/api"}
- {name: PREFECT_API_AUTH_STRING, value: "admin:$(BOWLSIGHT_PREFECT_PASSWORD)"}
- {name: PREFECT_FLOWS_HEARTBEAT_FREQUENCY, value: "30"}
{{- end }}
