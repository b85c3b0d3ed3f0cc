{{- if not .Values.secrets.existing }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "bowlsight.secretName" .)).data | default dict }}
{{- $keys := list "admin-key" "metrics-key" "auth_token" "prefect-password" "mlflow-password" "mlflow-session-key" }}
{{- if .Values.trial.enabled }}{{ $keys = concat $keys (list "postgres-password" "s3-password") }}{{ end }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "bowlsight.metadata" (list . "keys") | nindent 2 }}
  # The databases outlive an uninstall, and remember some of these.
  annotations: {helm.sh/resource-policy: keep}
data:
  {{- range $keys }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 43 | b64enc) | quote }}
  {{- end }}
{{- end }}
