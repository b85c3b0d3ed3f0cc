{{- if .Values.networkPolicy.enabled }}
{{- /* For each component: the components that may call it, with a port or 0 for any, and the outsiders that may. */}}
{{- $operator := .Values.networkPolicy.kuberayOperator }}
{{- $prometheus := .Values.networkPolicy.prometheus }}
{{- $inside := dict
  "api" (dict "api" 0 "api-head" 0 "job" 8000)
  "api-head" (dict "api" 0)
  "batch" (dict "batch" 0 "batch-head" 0)
  "batch-head" (dict "batch" 0 "flows" 8265)
  "prefect" (dict "flows" 4200 "job" 4200)
  "mlflow" (dict "flows" 5000 "job" 5000 "batch" 5000 "batch-head" 5000)
  "flows" dict }}
{{- $outside := dict
  "api" (list (list .Values.networkPolicy.apiClients 8000))
  "api-head" (list (list $operator 8265) (list $operator 8000))
  "batch-head" (list (list $operator 8265))
  "flows" list }}
{{- if .Values.monitoring.enabled }}
{{- $_ := set $outside "api" (append $outside.api (list $prometheus 8000)) }}
{{- $_ = set $outside "flows" (list (list $prometheus 9100)) }}
{{- end }}
{{- if .Values.trial.enabled }}
{{- $_ := set $inside "postgres" (dict "prefect" $.Values.postgres.port) }}
{{- $_ = set $inside "s3" dict }}
{{- range list "api" "batch" "batch-head" "flows" "job" "mlflow" }}
{{- $_ = set $inside.postgres . $.Values.postgres.port }}
{{- $_ = set $inside.s3 . 8333 }}
{{- end }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "bowlsight.metadata" (list . "default") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bowlsight, app.kubernetes.io/instance: {{ .Release.Name }}}
  policyTypes: [Ingress, Egress]
  # Nothing comes in but what the others allow. Anything may go out, except to a node's metadata service.
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.169.254/32]}
        - ipBlock: {cidr: "::/0", except: ["fd00:ec2::254/128"]}
{{- range $component, $callers := $inside }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "bowlsight.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "bowlsight.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- range $caller, $port := $callers }}
    - from:
        - podSelector:
            matchLabels: {{- include "bowlsight.selector" (list $ $caller) | nindent 14 }}
      {{- if $port }}
      ports: [{port: {{ $port }}}]
      {{- end }}
    {{- end }}
    {{- range get $outside $component | default list }}
    - {from: {{ toJson (first .) }}, ports: [{port: {{ last . }}}]}
    {{- end }}
{{- end }}
{{- end }}
