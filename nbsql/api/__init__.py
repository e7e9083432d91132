"""The public functions and Model. Each checks its options and hands over."""
