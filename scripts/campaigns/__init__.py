"""The long campaigns of scripts/campaign. docs/campaigns.md describes them."""
