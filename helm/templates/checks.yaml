{{- /* What the schema cannot say clearly. */}}
{{- if and (not .Values.trial.enabled) (not (and .Values.postgres.host .Values.postgres.passwordSecret.name)) }}
{{- fail "set postgres.host and postgres.passwordSecret.name, or use values-trial.yaml" }}
{{- end }}
{{- if and .Values.ingress.host (not .Values.ingress.tlsSecret) }}
{{- fail "ingress.host needs ingress.tlsSecret: keys and photos must not travel in the clear" }}
{{- end }}
{{- if gt (int .Values.api.minReplicas) (int .Values.api.maxReplicas) }}
{{- fail "api.minReplicas is more than api.maxReplicas" }}
{{- end }}
{{- if gt (int .Values.batch.jobCpus) (mul .Values.batch.cpuWorkers.max .Values.batch.cpuWorkers.cpu | int) }}
{{- fail "batch.jobCpus is more than all of batch.cpuWorkers have, so a job could wait for ever" }}
{{- end }}
{{- if gt (len .Release.Name) 30 }}
{{- fail "the release's name can have 30 characters at most, since KubeRay adds to it" }}
{{- end }}
