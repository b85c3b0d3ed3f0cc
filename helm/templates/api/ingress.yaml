{{- with .Values.ingress }}
{{- if .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "bowlsight.metadata" (list $ "api") | nindent 2 }}
  annotations: {{ merge (dict) .annotations (dict "nginx.ingress.kubernetes.io/proxy-body-size" "64m") | toJson }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  tls: [{hosts: [{{ .host | quote }}], secretName: {{ .tlsSecret | quote }}}]
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: {{ $.Release.Name }}-api-serve-svc, port: {number: 8000}}}
{{- end }}
{{- end }}
