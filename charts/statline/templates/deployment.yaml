apiVersion: apps/v1
kind: Deployment
metadata: {{- include "statline.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "statline.selectorLabels" . | nindent 6 }}
  {{- if .Values.hostNetwork }}
  # A new Pod cannot take the node's ports before the old one has gone.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  template:
    metadata:
      labels:
        {{- include "statline.podLabels" (dict "root" . "own" (include "statline.selectorLabels" .)) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "statline.name" . }}
      {{- include "statline.pod" . | nindent 6 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "statline.selectorLabels" . | nindent 14 }}
      containers:
        - {{ include "statline.container" . | indent 10 | trim }}
          args:
            - run
            - --k0rdent={{ .Values.k0rdent.enabled }}
            {{- if not (dig "multiClusterServices" true .Values.k0rdent) }}
            - --multi-cluster-services=false
            {{- end }}
            {{- if or (.Values.metrics).objects (.Values.prometheusRule).enabled (.Values.dashboard).enabled }}
            - --object-metrics
            {{- end }}
            - --provisioning-timeout={{ .Values.k0rdent.provisioningTimeout }}
            - --keep-overlays={{ .Values.keepOverlays }}
            - --lease={{ include "statline.name" . }}
            - --log-format={{ .Values.log.format }}
            - {{ print "--bind-address=" .Values.bindAddress | quote }}
            - --http-port={{ .Values.httpPort }}
            {{- with .Values.scope.namespace }}
            - {{ print "--namespace=" . | quote }}
            {{- end }}
            {{- with include "statline.selector" . }}
            - {{ print "--selector=" . | quote }}
            {{- end }}
            {{- if .Values.admission.enabled }}
            - --webhook-port={{ .Values.admission.port }}
            - --tls-cert=/etc/statline/tls/tls.crt
            - --tls-key=/etc/statline/tls/tls.key
            - --grace-period={{ .Values.admission.gracePeriod }}
            {{- end }}
          ports:
            - name: http
              containerPort: {{ .Values.httpPort }}
            {{- if .Values.admission.enabled }}
            - name: webhook
              containerPort: {{ .Values.admission.port }}
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          {{- if .Values.admission.enabled }}
          volumeMounts:
            - name: tls
              mountPath: /etc/statline/tls
              readOnly: true
      volumes:
        - name: tls
          secret:
            secretName: {{ include "statline.name" . }}-tls
          {{- end }}
