"""Holds reads of real apps and pages against witnesses that don't use accessibility."""
