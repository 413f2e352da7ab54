//! The commands find the cluster as kubectl does.
