"""The pages for employees, who need no admin rights."""
