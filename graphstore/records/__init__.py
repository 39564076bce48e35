"""What a store keeps beside its tasks: the archive, recovery points and runners' attempts."""
