{{/* Each of these takes a list: the root context first, and then what its comment names. */}}

{{/* The component. */}}
{{- define "bowlsight.selector" -}}
app.kubernetes.io/name: bowlsight
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The component, which also ends the object's name. */}}
{{- define "bowlsight.metadata" -}}
name: {{ (first .).Release.Name }}-{{ last . }}
labels: {{- include "bowlsight.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* The service account, the pod's values, and its user id. */}}
{{- define "bowlsight.pod" -}}
{{- $ := first . -}}
serviceAccountName: {{ $.Release.Name }}-{{ index . 1 }}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ index . 3 }}
  runAsGroup: {{ index . 3 }}
  fsGroup: {{ index . 3 }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- with (index . 2).placement }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* The image or the Dockerfile's target, and the pod's values. Its volume mounts come last, so that more can follow. */}}
{{- define "bowlsight.container" -}}
{{- $ := first . }}
{{- $image := index . 1 }}
{{- $resources := pick (last .) "cpu" "memory" "nvidia.com/gpu" -}}
{{- if has $image (list "serving" "training") }}
{{- $image = printf "%s:%s-%s" $.Values.image.repository ($.Values.image.tag | default $.Chart.AppVersion) $image }}
{{- end -}}
image: {{ $image | quote }}
resources: {{ dict "requests" $resources "limits" $resources | toJson }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
{{- end }}

{{/* With no root context: what readiness asks, and what liveness does. */}}
{{- define "bowlsight.probes" -}}
startupProbe: {httpGet: {{ last . }}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 120}
readinessProbe: {httpGet: {{ first . }}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 2}
livenessProbe: {httpGet: {{ last . }}, periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 12}
{{- end }}

{{/* The size of the claim, which is named `data`. */}}
{{- define "bowlsight.claim" -}}
volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: {{ last . }}}}
      {{- with (first .).Values.storageClass }}
      storageClassName: {{ . | quote }}
      {{- end }}
{{- end }}

{{/* The component and its port. */}}
{{- define "bowlsight.service" -}}
apiVersion: v1
kind: Service
metadata: {{- include "bowlsight.metadata" (initial .) | nindent 2 }}
spec:
  selector: {{- include "bowlsight.selector" (initial .) | nindent 4 }}
  ports: [{port: {{ last . }}}]
{{- end }}

{{/* The server's values, and its key in postgres.databases. An init container that waits for PostgreSQL. */}}
{{- define "bowlsight.createDatabase" -}}
{{- $ := first . -}}
- name: create-database
  {{- include "bowlsight.container" (list $ "serving" (index . 1)) | nindent 2 }}
  command: [bowlsight, setup, database]
  env: {{- include "bowlsight.env.database" (list $ (last .)) | nindent 4 }}
{{- end }}
