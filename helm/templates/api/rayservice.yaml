{{- $pod := dict "root" . "target" "serving" }}
{{- $env := list
  (include "bowlsight.env.serve" .)
  (include "bowlsight.env.fleet" .)
  (include "bowlsight.env.secret" (list . "BOWLSIGHT_ADMIN_KEY" "admin-key"))
  (include "bowlsight.env.secret" (list . "BOWLSIGHT_METRICS_KEY" "metrics-key")) | join "\n" }}
{{- $headEnv := list (include "bowlsight.env.basics" .) (include "bowlsight.env.serve" .) | join "\n" }}
apiVersion: ray.io/v1
kind: RayService
metadata: {{- include "bowlsight.metadata" (list . "api") | nindent 2 }}
spec:
  # A second cluster is brought up whole, and only then gets the traffic.
  upgradeStrategy: {type: NewCluster}
  excludeHeadPodFromServeSvc: true
  serveConfigV2: |
    http_options: {host: 0.0.0.0, port: 8000}
    applications:
      - name: bowlsight
        import_path: serving.deployment:api
        deployments:
          - name: api
            num_replicas: auto
            autoscaling_config:
              min_replicas: {{ .Values.api.minReplicas }}
              max_replicas: {{ .Values.api.maxReplicas }}
              target_ongoing_requests: 1
              upscale_delay_s: 15
  rayClusterConfig:
    {{- include "bowlsight.rayCluster" (list . "serving" 120) | nindent 4 }}
    {{- with .Values.api.faultTolerance }}
    gcsFaultToleranceOptions: {{ toJson . }}
    {{- end }}
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}
      template:
        {{- $head := dict "head" true "component" "api-head" "account" "api-head" "values" .Values.api.head }}
        {{- include "bowlsight.rayPod" (merge $head $pod (dict "env" $headEnv)) | nindent 8 }}
    workerGroupSpecs:
      - groupName: api
        minReplicas: {{ .Values.api.minReplicas }}
        maxReplicas: {{ .Values.api.maxReplicas }}
        # One replica to a pod. The rest of its CPU is the proxy's.
        rayStartParams: {num-cpus: "1"}
        template:
          {{- $worker := dict "serves" true "component" "api" "account" "api" "values" .Values.api.worker "env" $env }}
          {{- include "bowlsight.rayPod" (merge $worker $pod) | nindent 10 }}
