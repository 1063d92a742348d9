"""The tabs under the bay."""
