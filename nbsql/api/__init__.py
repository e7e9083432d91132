"""The public functions and the Model's methods, by topic. Each checks options and hands over."""
