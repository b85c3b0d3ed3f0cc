{{- $health := "{path: /health, port: 8080}" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "bowlsight.metadata" (list . "flows") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "bowlsight.selector" (list . "flows") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "bowlsight.selector" (list . "flows") | nindent 8 }}
      annotations: {kubectl.kubernetes.io/default-container: worker, cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
    spec:
      {{- include "bowlsight.pod" (list . "flows" .Values.flows 1000) | nindent 6 }}
      containers:
        - name: worker
          {{- include "bowlsight.container" (list . "serving" .Values.flows) | nindent 10 }}
          command: [prefect, worker, start, --pool, bowlsight, --type, process, --with-healthcheck]
          {{- include "bowlsight.probes" (list $health $health) | nindent 10 }}
          env:
            {{- include "bowlsight.env.fleet" . | nindent 12 }}
            {{- include "bowlsight.env.mlflow" . | nindent 12 }}
            {{- include "bowlsight.env.prefect" . | nindent 12 }}
            {{- include "bowlsight.env.secret" (list . "RAY_AUTH_TOKEN" "auth_token") | nindent 12 }}
            - {name: RAY_AUTH_MODE, value: token}
            - {name: BOWLSIGHT_RAY_URL, value: "http://{{ .Release.Name }}-batch-head-svc:8265"}
            - {name: PREFECT_WORKER_QUERY_SECONDS, value: "3"}
            - {name: PREFECT_WORKER_WEBSERVER_HOST, value: 0.0.0.0}
        {{- if .Values.monitoring.enabled }}
        - name: metrics
          {{- include "bowlsight.container" (list . "serving" (dict "cpu" "100m" "memory" "256Mi")) | nindent 10 }}
          command: [python, -m, flows.metrics, "9100"]
          ports: [{name: metrics, containerPort: 9100}]
          readinessProbe: {tcpSocket: {port: 9100}}
          env: {{- include "bowlsight.env.prefect" . | nindent 12 }}
        {{- end }}
      volumes: [{name: tmp, emptyDir: {}}]
