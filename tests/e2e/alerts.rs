//! The alerts and the dashboard, with a real Prometheus.
