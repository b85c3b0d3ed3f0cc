# Everything in one namespace, on about seven CPUs. Not for production: the two stores have no replication and no backup.
trial: {enabled: true, postgres: {cpu: 500m}, s3: {cpu: 500m}}
storage: {bucket: bowlsight}
api: {maxReplicas: 2, worker: {cpu: 1}, head: {cpu: 500m}}
batch: {jobCpus: 1, head: {cpu: 500m, memory: 4Gi}, cpuWorkers: {max: 2, cpu: 2, memory: 6Gi}}
prefect: {cpu: 500m}
flows: {cpu: 500m}
mlflow: {cpu: 500m}
