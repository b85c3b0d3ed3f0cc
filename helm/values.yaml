image:
  # Required. The two targets of infra/Dockerfile, as <repository>:<tag>-serving and <repository>:<tag>-training.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullSecrets: []

postgres:
  # Required, with the Secret that holds the user's password.
  host: ""
  passwordSecret: {name: "", key: password}
  port: 5432
  user: bowlsight
  sslMode: require
  # Those that are missing are created, which needs CREATEDB.
  databases: {catalog: bowlsight, prefect: prefect, mlflow: mlflow}

storage:
  # Required.
  bucket: ""
  region: us-east-1
  # For an S3 server other than Amazon's.
  endpoint: ""
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, where the service accounts have no cloud roles.
  credentialsSecret: ""

secrets:
  # A Secret of your own, in place of the generated one. docs/kubernetes.md lists its keys.
  existing: ""

# Annotations for each, such as eks.amazonaws.com/role-arn.
serviceAccounts: {api: {}, batch: {}, flows: {}, mlflow: {}}

# BOWLSIGHT_ settings without the prefix, such as RETENTION_DAYS: 90.
settings: {}

# Each `cpu` and `memory` below is both the request and the limit. `placement` takes a pod's nodeSelector, tolerations,
# affinity and priorityClassName.
api:
  # One pod each.
  minReplicas: 2
  maxReplicas: 20
  worker: {cpu: 2, memory: 3Gi, placement: {}}
  head: {cpu: 1, memory: 4Gi, placement: {}}
  # KubeRay's gcsFaultToleranceOptions, such as redisAddress. With them the API outlives its head pod.
  faultTolerance: {}

batch:
  # The CPUs that one job may use, across pods.
  jobCpus: 16
  idleSeconds: 420
  # Each job's driver runs here.
  head: {cpu: 2, memory: 8Gi, placement: {}}
  cpuWorkers: {max: 8, cpu: 4, memory: 12Gi, placement: {}}
  # One GPU each. With any, the weekly retrain asks for one.
  gpuWorkers:
    max: 0
    cpu: 7
    memory: 28Gi
    placement:
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]

prefect: {cpu: 1, memory: 2Gi, placement: {}}
flows: {cpu: 2, memory: 4Gi, placement: {}}
mlflow: {cpu: 1, memory: 2Gi, placement: {}}
jobs: {cpu: 1, memory: 1Gi, placement: {}}

# For the persistent volumes. The cluster's default if empty.
storageClass: ""

ingress:
  # Setting it makes an Ingress for the API, which then needs the Secret with its certificate.
  host: ""
  tlsSecret: ""
  className: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Who may call the API's pods.
  apiClients:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress-nginx}}
  kuberayOperator:
    - namespaceSelector: {}
      podSelector: {matchLabels: {app.kubernetes.io/component: kuberay-operator}}
  prometheus:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

# Monitors and alert rules for the Prometheus operator, and a dashboard for Grafana's sidecar.
monitoring:
  enabled: false
  labels: {}
  alerts: {backlogMinutes: 15, staleGalleryHours: 26, unknownRatio: 0.25}

# PostgreSQL and S3 in the cluster, with no replication and no backup: see values-trial.yaml.
trial:
  enabled: false
  postgres: {image: "postgres:18", disk: 10Gi, cpu: 1, memory: 1Gi, placement: {}}
  s3: {image: "chrislusf/seaweedfs:4.18", disk: 20Gi, cpu: 1, memory: 1Gi, placement: {}}
