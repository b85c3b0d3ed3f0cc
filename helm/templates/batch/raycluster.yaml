{{- $env := list (include "bowlsight.env.fleet" .) (include "bowlsight.env.mlflow" .) | join "\n" }}
{{- $pod := dict "root" . "target" "training" "component" "batch" "account" "batch" "env" $env }}
{{- $gpuWorkers := merge (dict "nvidia.com/gpu" 1) .Values.batch.gpuWorkers }}
apiVersion: ray.io/v1
kind: RayCluster
metadata: {{- include "bowlsight.metadata" (list . "batch") | nindent 2 }}
spec:
  {{- include "bowlsight.rayCluster" (list . "training" .Values.batch.idleSeconds) | nindent 2 }}
  upgradeStrategy: {type: Recreate}
  headGroupSpec:
    rayStartParams: {num-cpus: "0"}
    template:
      {{- $head := dict "head" true "component" "batch-head" "account" "batch-head" "values" .Values.batch.head }}
      {{- include "bowlsight.rayPod" (merge $head $pod) | nindent 6 }}
  workerGroupSpecs:
    {{- range $group, $values := dict "cpu" .Values.batch.cpuWorkers "gpu" $gpuWorkers }}
    - groupName: {{ $group }}
      minReplicas: 0
      maxReplicas: {{ $values.max }}
      rayStartParams: {}
      template: {{- include "bowlsight.rayPod" (merge (dict "values" $values) $pod) | nindent 8 }}
    {{- end }}
