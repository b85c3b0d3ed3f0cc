{{/* A hook. Takes a dictionary: root, name, hook, account, command, env and perhaps init. It is retried until what it needs is up. */}}
{{- define "bowlsight.job" -}}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "bowlsight.metadata" (list .root .name) | nindent 2 }}
  annotations:
    helm.sh/hook: {{ .hook }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 10
  activeDeadlineSeconds: 1800
  template:
    metadata:
      labels: {{- include "bowlsight.selector" (list .root "job") | nindent 8 }}
    spec:
      {{- include "bowlsight.pod" (list .root .account .root.Values.jobs 1000) | nindent 6 }}
      restartPolicy: Never
      {{- with .init }}
      initContainers: {{- . | nindent 8 }}
      {{- end }}
      containers:
        - name: {{ .name }}
          {{- include "bowlsight.container" (list .root "serving" .root.Values.jobs) | nindent 10 }}
          command: {{ toJson .command }}
          env: {{- .env | nindent 12 }}
      volumes: [{name: tmp, emptyDir: {}}]
{{- end }}
