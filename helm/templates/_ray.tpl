{{/* What the two Ray clusters share. Takes the root context, the image's target and the idle seconds before a pod goes. */}}
{{- define "bowlsight.rayCluster" -}}
{{- $ := first . -}}
rayVersion: {{ index $.Chart.Annotations "ray-version" | quote }}
authOptions: {mode: token, secretName: {{ include "bowlsight.secretName" $ | quote }}}
enableInTreeAutoscaling: true
autoscalerOptions:
  version: v2
  idleTimeoutSeconds: {{ last . }}
  {{- include "bowlsight.container" (list $ (index . 1) (dict "cpu" "250m" "memory" "512Mi")) | nindent 2 }}
  env: {{- include "bowlsight.env.basics" $ | nindent 4 }}
{{- end }}

{{/* A Ray pod. Takes a dictionary: root, component, account, target, values, env, and `head` or `serves`. */}}
{{- define "bowlsight.rayPod" -}}
{{- $node := "{path: /api/healthz, port: 52365}" -}}
metadata:
  labels: {{- include "bowlsight.selector" (list .root .component) | nindent 4 }}
  {{- if not .serves }}
  annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
  {{- end }}
spec:
  {{- include "bowlsight.pod" (list .root .account .values 1000) | nindent 2 }}
  restartPolicy: Never
  {{- if .head }}
  automountServiceAccountToken: true  # its autoscaler adds and removes pods
  {{- else if .serves }}
  terminationGracePeriodSeconds: 60
  topologySpreadConstraints:
    {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "bowlsight.selector" (list $.root $.component) | nindent 10 }}
    {{- end }}
  {{- end }}
  containers:
    - name: ray
      {{- include "bowlsight.container" (list .root .target .values) | nindent 6 }}
        - {name: config, mountPath: /tmp/ray_bootstrap_config.yaml, subPath: ray_bootstrap_config.yaml}
      {{- if .serves }}
      ports: [{name: serve, containerPort: 8000}]
      {{- else if .head }}
      ports: [{name: gcs-server, containerPort: 6379}, {name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8000}]
      {{- end }}
      {{- include "bowlsight.probes" (list (empty .serves | ternary $node "{path: /-/healthz, port: 8000}") $node) | nindent 6 }}
      env: {{- .env | nindent 8 }}
  volumes:
    - {name: tmp, emptyDir: {}}
    - {name: config, configMap: {name: {{ .root.Release.Name }}-config}}
{{- end }}
