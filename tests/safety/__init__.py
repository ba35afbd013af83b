"""Approvals, stopping, secrets, and hostile text from an app."""
