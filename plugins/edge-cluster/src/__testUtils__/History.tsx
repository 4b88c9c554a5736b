import { useLocation, useNavigate } from 'react-router-dom';

/** Shows the query of the URL, beside the browser's Back button. */
export function History(): JSX.Element {
  const navigate = useNavigate();
  return (
    <>
      <span data-testid="query">{useLocation().search}</span>
      <button onClick={() => navigate(-1)}>Back</button>
    </>
  );
}
