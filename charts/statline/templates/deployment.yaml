{{- $regions := .Values.k0rdent.regions | default list }}
{{- $names := dict }}
{{- range $regions }}
  {{- if not $.Values.k0rdent.enabled }}{{ fail "k0rdent.regions needs k0rdent.enabled" }}{{ end }}
  {{- if hasKey $names .name }}{{ fail (printf "k0rdent.regions: %s is listed twice" .name) }}{{ end }}
  {{- $_ := set $names .name true }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "statline.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "statline.selectorLabels" . | nindent 6 }}
  strategy:
    {{- if .Values.hostNetwork }}
    # A new Pod cannot take the node's ports before the old one has gone.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    # All new Pods start at once, so that two versions answer the webhook side by side only for a moment.
    rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}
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
            {{- if include "statline.objectMetrics" . }}
            - --object-metrics
            {{- end }}
            - --provisioning-timeout={{ .Values.k0rdent.provisioningTimeout }}
            {{- range $regions }}
            - --region={{ .name }}=/etc/statline/regions/{{ .name }}
            {{- end }}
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
          {{- if or .Values.admission.enabled $regions }}
          volumeMounts:
            {{- if .Values.admission.enabled }}
            - name: tls
              mountPath: /etc/statline/tls
              readOnly: true
            {{- end }}
            {{- if $regions }}
            - name: regions
              mountPath: /etc/statline/regions
              readOnly: true
            {{- end }}
      volumes:
        {{- if .Values.admission.enabled }}
        - name: tls
          secret:
            secretName: {{ include "statline.name" . }}-tls
        {{- end }}
        {{- if $regions }}
        # The kubelet keeps these files up to date. A Secret that is missing leaves its file out, and the Pod starts.
        - name: regions
          projected:
            sources:
              {{- range $regions }}
              - secret:
                  name: {{ quote .kubeconfigSecret.name }}
                  optional: true
                  items: [{key: {{ .kubeconfigSecret.key | default "kubeconfig" | quote }}, path: {{ quote .name }}}]
              {{- end }}
        {{- end }}
          {{- end }}
